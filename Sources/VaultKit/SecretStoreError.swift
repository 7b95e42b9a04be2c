import VaultCore
import VaultEngine
import VaultRemote
import VaultSystem

#if canImport(FoundationEssentials)
    import FoundationEssentials
#else
    import Foundation
#endif

/// Why a store could not do what was asked. No case holds a value, a key or a passphrase.
///
/// `name` is an entry's whole name. `reason` is for people, and its wording may change.
public enum SecretStoreError: Error, Equatable, Sendable {
    /// `update` found no entry.
    case notFound(name: String)
    /// `add` or a migration found an entry in the way.
    case alreadyExists(name: String)
    /// The entry does not hold a value of the key's type.
    case undecodable(name: String, type: String)
    /// The value could not be serialized.
    case unencodable(name: String, type: String)
    /// The entry is a credential set and the key is for a plain secret, or the other way round.
    case wrongKind(name: String)
    /// A merge left two versions of the entry, and `vault resolve` has to choose.
    case inConflict(name: String)
    /// The shared entry was not changed, because this machine would go on reading its own entry of that name.
    case hiddenByLocalEntry(name: String)
    /// No registered catalog lists the key with this type and policy.
    case notInCatalog(name: String)
    /// Two keys in the catalogs name one entry.
    case duplicateKey(name: String)
    /// There is no vault file.
    case noVault(reason: String)
    /// A key or passphrase is missing or wrong.
    case locked(reason: String)
    /// The file is not one that this machine trusts, or the name lies outside the folders that the key has.
    case untrusted(reason: String)
    /// The key in use belongs to a member who may only read there.
    case readOnly
    /// The file is damaged, is not a vault, or has a newer format.
    case damaged(reason: String)
    /// A name, a value or legacy JSON is malformed or past a limit.
    case invalidInput(reason: String)
    /// The program asked for something that a store never does.
    case invalidUse(reason: String)
    /// The remote is not set, could not be used, or holds changes that a person has to look at.
    case syncFailed(reason: String)
    /// The system refused: a full disk, say, or a lock that another writer kept.
    case system(reason: String)
}

extension SecretStoreError: CustomStringConvertible, LocalizedError {
    /// The cause, in one line.
    public var description: String {
        switch self {
        case .notFound(let name): "there is no entry '\(name)'"
        case .alreadyExists(let name): "'\(name)' already exists"
        case .undecodable(let name, let type): "'\(name)' does not hold a value of the type \(type)"
        case .unencodable(let name, let type): "the \(type) for '\(name)' cannot be serialized"
        case .wrongKind(let name): "'\(name)' is another kind of entry than the one asked for"
        case .inConflict(let name): "'\(name)' is in conflict, until `vault resolve` chooses a side"
        case .hiddenByLocalEntry(let name): "on this machine a local entry hides '\(name)', so it was not changed"
        case .notInCatalog(let name): "the catalog has no key '\(name)' of this type and policy"
        case .duplicateKey(let name): "the catalog lists '\(name)' twice"
        case .readOnly: "the key in use may read this vault, but not change it"
        case .noVault(let reason), .locked(let reason), .untrusted(let reason), .damaged(let reason),
            .invalidInput(let reason), .invalidUse(let reason), .syncFailed(let reason), .system(let reason):
            reason
        }
    }

    /// The same as `description`.
    public var errorDescription: String? { description }
}

extension SecretStoreError {
    /// The public form of whatever the engine threw.
    init(_ error: any Error) {
        self =
            switch error {
            case let error as SecretStoreError: error
            case let error as VaultError: SecretStoreError(vault: error)
            case let error as SystemError: .system(reason: error.description)
            case let error as SyncError: .syncFailed(reason: error.description)
            case let error as RemoteError: .syncFailed(reason: error.description)
            case let error as GitError: .system(reason: error.description)
            // Nobody has vouched for the description of an error from elsewhere.
            default: .system(reason: "the store threw \(type(of: error))")
            }
    }

    private init(vault error: VaultError) {
        let reason = error.description
        self =
            switch error {
            case .noEntry(let name), .noField(_, let name), .noVersion(_, let name), .nothingToRestore(let name),
                .onlyLocal(let name):
                .notFound(name: name.text)
            case .entryExists(let name), .importClash(let name, _): .alreadyExists(name: name.text)
            case .inConflict(let name): .inConflict(name: name.text)
            case .noVault: .noVault(reason: reason)
            case .locked: .locked(reason: reason)
            case .untrusted, .outsideGrants, .needsWriter: .untrusted(reason: reason)
            case .roleTooLow: .readOnly
            case .damaged, .notAVault, .legacyPlaintext, .newerFormat: .damaged(reason: reason)
            case .invalid, .pastLimit, .ambiguousReference, .noMember, .memberExists, .emptyFolder, .wouldErase:
                .invalidInput(reason: reason)
            case .noHome, .outOfMemory, .keptChanging, .unwritable, .fileExists, .unfinishedGitMerge:
                .system(reason: reason)
            }
    }
}

/// Where a call of the public API ends: only a `SecretStoreError` leaves it.
@inline(__always)
func translating<Value>(_ body: () throws -> Value) throws(SecretStoreError) -> Value {
    do { return try body() } catch { throw SecretStoreError(error) }
}
