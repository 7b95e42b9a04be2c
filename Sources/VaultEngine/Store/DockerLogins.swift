import VaultCore
import VaultEnvironment
import VaultText

/// Docker's logins in a store, each an entry `docker/HOST`.
package struct DockerLogins {
    private static let folder = "docker/"

    private let store: EntryStore

    package init(in store: EntryStore) { self.store = store }

    /// Docker writes one registry with and without `https://`.
    package static func entryName(_ address: String) throws -> EntryName {
        let rest = address.utf8.dropFirst(address.utf8.starts(with: "https://".utf8) ? 8 : 0)
        guard let last = rest.lastIndex(where: { $0 != UInt8(ascii: "/") }) else {
            throw EnvironmentError.malformedRequest("names no server")
        }
        return try EntryName(folder + String(decoding: rest[...last], as: UTF8.self))
    }

    package func credentials(for address: String) throws -> (user: String, secret: String)? {
        guard let entry = try login(for: address)?.entry else { return nil }
        guard let value = entry.content["value"] else { throw VaultError.noField("value", in: entry.name) }
        guard let secret = String(ifUTF8: value) else {
            throw EnvironmentError.unfit(origin: entry.name.text, target: "JSON", .notText)
        }
        return (entry.content.text("username") ?? "", secret)
    }

    package func save(user: Bytes, secret: Bytes, for address: String) throws {
        let login = try login(for: address)
        // Logging in again with what is stored needs no write, so a reader can do it too.
        guard login?.entry.content["value"] != secret || login?.entry.content["username"] != user else { return }
        try store.put(login?.entry.name ?? Self.entryName(address), in: login?.scope ?? .shared) { stored in
            var content = stored ?? Content()
            content["value"] = secret
            content["username"] = user
            content["url"] = Bytes(address.utf8)
            return content
        }
    }

    /// A login that is gone already is no failure: `docker logout` erases each spelling of a registry.
    package func erase(_ address: String) throws { try login(for: address)?.remove(store) }

    /// It asks for no passphrase, so a protected login has no user.
    package func all() throws -> [(address: String, user: String)] {
        try store.entries(prefix: Self.folder).map { found in
            let content = found.entry.versions.last?.content.flatMap { $0.protection == nil ? $0 : nil }
            let address = content?.text("url") ?? found.entry.name.part(after: Self.folder) ?? ""
            return (address, content?.text("username") ?? "")
        }
    }

    /// `HOST`, `HOST/v1` and `HOST/v2` are one registry. The spelling that was asked for comes first.
    private func login(for address: String) throws -> Login? {
        let asked = try Self.entryName(address)
        let versions = ["/v1", "/v2"]
        let bare =
            versions.first(where: asked.text.hasSuffix).map { String(asked.text.dropLast($0.count)) } ?? asked.text
        for name in [asked] + ([bare] + versions.map { bare + $0 }).compactMap({ try? EntryName($0) }) {
            if let login = try Login(name, in: nil, store) { return login }
        }
        return nil
    }
}
