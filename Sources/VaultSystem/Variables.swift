import VaultLibc
import VaultText

/// Environment variables: this process's own, read in place so that a key is not copied, or a given list.
package struct Variables: Sendable {
    private let given: [Bytes]?

    package static var process: Variables { Variables(given: nil) }

    private init(given: [Bytes]?) { self.given = given }

    /// From `NAME=value` items.
    package init(items: [Bytes]) { given = items }

    package init(_ values: [String: String]) { given = values.map { Bytes("\($0.key)=\($0.value)".utf8) } }

    /// The value as text. An empty variable counts as unset.
    package subscript(name: String) -> String? {
        var text: String?
        lend(name) { text = String(decoding: $0, as: UTF8.self) }
        return text
    }

    package func isSet(_ name: String) -> Bool {
        var found = false
        lend(name) { _ in found = true }
        return found
    }

    /// Calls `body` with the value's bytes if the variable is set and not empty.
    package func lend(_ name: String, _ body: (UnsafeRawBufferPointer) -> Void) {
        guard let given else {
            if let value = getenv(name), value.pointee != 0 {
                body(UnsafeRawBufferPointer(start: value, count: strlen(value)))
            }
            return
        }
        let prefix = Bytes((name + "=").utf8)
        guard let item = given.first(where: { $0.starts(with: prefix) }), item.count > prefix.count else { return }
        item[prefix.count...].withUnsafeBytes(body)
    }

    /// Every `NAME=value` item, byte for byte, but for those that open a vault. This is what a child may see.
    package var itemsWithoutKeys: [Bytes] {
        if let given { return given.filter { !$0.withUnsafeBytes(KeyVariable.opensVault) } }
        var items: [Bytes] = []
        var cursor = shim_environment()
        while let pointer = cursor?.pointee {
            let item = UnsafeRawBufferPointer(start: pointer, count: strlen(pointer))
            if !KeyVariable.opensVault(item) { items.append(Bytes(item)) }
            cursor = cursor?.successor()
        }
        return items
    }

    /// With `settings`, as `NAME=value`, in place of any of those names.
    package func overriding(_ settings: [String]) -> Variables {
        let name = { (item: Bytes) in item.prefix { $0 != UInt8(ascii: "=") } }
        let added = settings.map { Bytes($0.utf8) }
        return Variables(items: itemsWithoutKeys.filter { !added.map(name).contains(name($0)) } + added)
    }

    /// Where `PATH` has the program, or nil. A name with a `/` is returned as it is.
    package func find(program: String) -> String? {
        if program.utf8.contains(.slash) { return program }
        let folders = (self["PATH"] ?? "/usr/local/bin:/usr/bin:/bin").utf8.split(separator: .colon)
        return folders.lazy.map { Path.join(String(decoding: $0, as: UTF8.self), program) }
            .first { access($0, X_OK) == 0 && FileStatus(path: $0)?.kind == .regular }
    }
}
