import Synchronization

/// A property that lives in a store: reading it reads the entry, assigning stores, and assigning nil deletes.
///
/// A property cannot throw, so a failed read gives nil and a failed assignment changes nothing. Either is kept in
/// `$property.lastError`. Where a failure matters, use `$property.get()`, `set(_:)` and `delete()`, which throw.
@propertyWrapper
public struct Secret<Value: Codable & Sendable>: Sendable {
    private final class LastError: Sendable {
        let error = Mutex<SecretStoreError?>(nil)
    }

    private let key: SecretKey<Value>
    private let store: any SecretStoring
    private let last = LastError()

    /// Ties the property to `key` in `store`. Nothing is cached.
    public init(_ key: SecretKey<Value>, store: any SecretStoring) {
        self.key = key
        self.store = store
    }

    /// The stored value, or nil if there is none or the read failed.
    public var wrappedValue: Value? {
        get { noting { () throws(SecretStoreError) in try self.get() } ?? nil }
        nonmutating set {
            _ = noting { () throws(SecretStoreError) in
                if let newValue { try self.set(newValue) } else { try delete() }
            }
        }
        // Without this, `token?.scope = "read"` would assign the nil of a failed read, and so delete the entry.
        nonmutating _modify {
            var value = wrappedValue
            let wasPresent = value != nil
            let wasRead = lastError == nil
            defer { if wasPresent || (wasRead && value != nil) { wrappedValue = value } }
            yield &value
        }
    }

    /// The throwing calls, and `lastError`.
    public var projectedValue: Secret { self }

    /// Why the latest read or assignment of the property failed, or nil if it worked.
    public var lastError: SecretStoreError? { last.error.withLock { $0 } }

    /// The stored value. Nil means that there is no entry; every other failure throws.
    public func get() throws(SecretStoreError) -> Value? { try store.get(key) }

    /// Adds the entry or updates it.
    public func set(_ value: Value) throws(SecretStoreError) { try store.set(value, for: key) }

    /// Deletes the entry if there is one.
    public func delete() throws(SecretStoreError) { try store.delete(key) }

    private func noting<Outcome>(_ body: () throws(SecretStoreError) -> Outcome) -> Outcome? {
        do {
            let outcome = try body()
            last.error.withLock { $0 = nil }
            return outcome
        } catch {
            last.error.withLock { $0 = error }
            return nil
        }
    }
}
