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

    static func run(_ arguments: Arguments, _ context: Context) throws -> ExitStatus {
        let operations = [("get", get), ("store", save), ("erase", erase), ("list", list)]
        return try arguments.choose(arguments.text(0) ?? "", as: "the helper", among: operations)(context)
    }

    private static func get(_ context: Context) throws -> ExitStatus {
        let address = try requestedAddress()
        guard let (user, secret) = try loginsIfAny(context)?.credentials(for: address) else { return miss(context) }
        context.write(
            .object([("ServerURL", .string(address)), ("Username", .string(user)), ("Secret", .string(secret))]))
        return .done
    }

    private static func save(_ context: Context) throws -> ExitStatus {
        guard let request = try? JSONValue.strict(readRequest()), let address = request["ServerURL"]?.string,
            let user = request["Username"]?.bytes, let secret = request["Secret"]?.bytes
        else { throw EnvironmentError.malformedRequest("is not a JSON object with ServerURL, Username and Secret") }
        try DockerLogins(in: Store.forLogins(context.setup)).save(user: user, secret: secret, for: address)
        return .done
    }

    private static func erase(_ context: Context) throws -> ExitStatus {
        let address = try requestedAddress()
        try loginsIfAny(context)?.erase(address)
        return .done
    }

    private static func list(_ context: Context) throws -> ExitStatus {
        context.write(.object(try loginsIfAny(context)?.all().map { ($0.address, .string($0.user)) } ?? []))
        return .done
    }

    /// Docker asks before it pulls any image, and a failure here would stop the pull of a public one.
    private static func loginsIfAny(_ context: Context) throws -> DockerLogins? {
        try Store.forLoginsIfAny(context.setup).map(DockerLogins.init)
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
}
