import VaultCore
import VaultEngine
import VaultEnvironment
import VaultMigration
import VaultSystem
import VaultText

enum HelperDockerCommand: Command {
    static var name: String { "helper docker" }
    static var operands: String { "get|store|erase|list" }

    static var help: Help {
        Help(
            summary: "Act as docker's credential helper",
            examples: ["ln -s \"$( command -v vault )\" ~/.local/bin/docker-credential-vault"],
            details: """
                Make that link, and put "credHelpers": {"ghcr.io": "vault"} in ~/.docker/config.json for each registry
                that needs a login. With "credsStore", a locked vault would stop pulls of public images too. Logins are
                kept as docker/HOST, in the vault that VAULT_FILE names, else your personal one, and never in a project's
                secrets.vault.
                """)
    }

    private static let folder = "docker/"

    static func run(_ arguments: Arguments, _ context: Context) throws -> ExitStatus {
        let operations = [("get", get), ("store", save), ("erase", erase), ("list", list)]
        return try arguments.choose(arguments.text(0) ?? "", as: "the helper", among: operations)(context)
    }

    private static func get(_ context: Context) throws -> ExitStatus {
        let address = try requestedAddress()
        guard let entry = try login(for: address, in: storeIfAny(context))?.entry else { return miss(context) }
        guard let value = entry.content["value"] else { throw VaultError.noField("value", in: entry.name) }
        guard let secret = String(ifUTF8: value) else {
            throw EnvironmentError.unfit(origin: entry.name.text, target: "JSON", .notText)
        }
        let user = entry.content.text("username") ?? ""
        context.write(
            .object([("ServerURL", .string(address)), ("Username", .string(user)), ("Secret", .string(secret))]))
        return .done
    }

    private static func save(_ context: Context) throws -> ExitStatus {
        guard let request = try? JSONValue.strict(readRequest()), let address = request["ServerURL"]?.string,
            let user = request["Username"]?.bytes, let secret = request["Secret"]?.bytes
        else { throw EnvironmentError.malformedRequest("is not a JSON object with ServerURL, Username and Secret") }
        let store = try Store.forLogins(context.setup)
        let login = try login(for: address, in: store)
        let name = try login?.entry.name ?? entryName(address)
        // Logging in again with what is stored needs no write, so a reader can do it too.
        guard login?.entry.content["value"] != secret || login?.entry.content["username"] != user else { return .done }
        try store.put(name, in: login?.scope ?? .shared) { stored in
            var content = stored ?? Content()
            content["value"] = secret
            content["username"] = user
            content["url"] = Bytes(address.utf8)
            return content
        }
        return .done
    }

    /// A login that is gone already is no failure: `docker logout` erases each spelling of a registry.
    private static func erase(_ context: Context) throws -> ExitStatus {
        let address = try requestedAddress()
        if let store = try storeIfAny(context) { try login(for: address, in: store)?.remove(store) }
        return .done
    }

    private static func list(_ context: Context) throws -> ExitStatus {
        let pairs = try (storeIfAny(context)?.entries(prefix: folder) ?? []).map {
            found -> (key: String, value: JSON) in
            // Listing must not ask for the passphrase of each protected login.
            let content = found.entry.versions.last?.content.flatMap { $0.protection == nil ? $0 : nil }
            let address = content?.text("url") ?? found.entry.name.part(after: folder) ?? ""
            return (address, .string(content?.text("username") ?? ""))
        }
        context.write(.object(pairs))
        return .done
    }

    /// Docker asks before it pulls any image, and a failure here would stop the pull of a public one.
    private static func storeIfAny(_ context: Context) throws -> Store? { try Store.forLoginsIfAny(context.setup) }

    /// `HOST`, `HOST/v1` and `HOST/v2` are one registry. The spelling that was asked for comes first.
    private static func login(for address: String, in store: Store?) throws -> Login? {
        let asked = try entryName(address)
        guard let store else { return nil }
        let versions = ["/v1", "/v2"]
        let bare =
            versions.first(where: asked.text.hasSuffix).map { String(asked.text.dropLast($0.count)) } ?? asked.text
        for name in [asked] + ([bare] + versions.map { bare + $0 }).compactMap({ try? EntryName($0) }) {
            if let login = try Login(name, in: nil, store) { return login }
        }
        return nil
    }

    /// Docker knows a miss from a failure by exactly these words on standard output.
    private static func miss(_ context: Context) -> ExitStatus {
        context.print("credentials not found in native keychain")
        return .failed
    }

    private static func readRequest() throws -> Bytes {
        try File.standardInput.readAll(limit: Limit.valueBytes.maximum)
    }

    private static func requestedAddress() throws -> String {
        try Arguments.text(readRequest(), as: "the address").trimmed
    }

    /// Docker writes one registry with and without `https://`.
    static func entryName(_ address: String) throws -> EntryName {
        let rest = address.utf8.dropFirst(address.utf8.starts(with: "https://".utf8) ? 8 : 0)
        guard let last = rest.lastIndex(where: { $0 != UInt8(ascii: "/") }) else {
            throw EnvironmentError.malformedRequest("names no server")
        }
        return try EntryName(folder + String(decoding: rest[...last], as: UTF8.self))
    }
}
