import VaultCore
import VaultEngine
import VaultRemote

enum RemoteSetCommand: Command {
    static var name: String { "remote set" }
    static var operands: String { "s3://BUCKET/KEY" }
    static var credentials: Option {
        Option("credentials", value: "NAME", "The set that `vault sync` uses (default: the AWS_* variables)")
    }
    static var options: [Option] { [credentials] }

    static var help: Help {
        Help(
            summary: "Set where this copy of the vault syncs to",
            examples: ["vault remote set s3://team/secrets.vault --credentials r2/team"],
            details: "The remote is kept on this machine, by the vault's path. Nothing is sent until `vault sync`.")
    }

    static func run(_ arguments: Arguments, _ context: Context) throws -> ExitStatus {
        let remote = try remote(arguments)
        if let name = remote.credentials {
            guard let content = try context.store().find(name)?.entry.current() else {
                throw VaultError.noEntry(name)
            }
            guard content.kind != .secret else { throw RemoteError.unusable(.notACredentialSet).failure(of: name) }
        }
        try RemoteState(context.setup).set(remote)
        context.confirmDone("The remote is \(remote.location). Run `vault sync` to use it.")
        return .done
    }

    /// Reads this command's arguments, which `clone` shares.
    static func remote(_ arguments: Arguments) throws -> Remote {
        let name = try arguments.text(credentials).map { try EntryName($0) }
        return Remote(location: try ObjectLocation(arguments.text(0) ?? ""), credentials: name)
    }
}
