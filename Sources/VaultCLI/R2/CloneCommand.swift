import VaultEngine

enum CloneCommand: Command {
    static var name: String { "clone" }
    static var operands: String { "s3://BUCKET/KEY [PATH]" }
    static var options: [Option] { RemoteSetCommand.options }

    static var help: Help {
        Help(
            summary: "Download a vault from a store, and set its remote",
            examples: ["vault clone s3://team/secrets.vault --credentials r2/team"],
            details: """
                The download takes AWS_ACCESS_KEY_ID, AWS_SECRET_ACCESS_KEY, AWS_ENDPOINT_URL and AWS_REGION. Without
                PATH the vault goes where `vault init` would put it. Nothing is overwritten, and the vault is not
                trusted for having been cloned.
                """)
    }

    static func run(_ arguments: Arguments, _ context: Context) throws -> ExitStatus {
        let remote = try RemoteSetCommand.remote(arguments)
        let path = try context.setup.newVaultPath(arguments.text(1))
        let store = try Self.store(of: remote, context)
        context.warnIfExposed(store.endpoint)
        let clone = try Clone(store, to: path, credentials: remote.credentials, setup: context.setup)
        context.note("Cloned to \(path)")
        if !clone.remembersRemote {
            context.warn("the state folder cannot be written, so the remote is not remembered")
        }
        context.confirmDone(
            "Unless your key is pinned to this vault, get its id from an owner and run `vault trust ID`.")
        return .done
    }

    private static func store(of remote: Remote, _ context: Context) throws -> RemoteStore {
        do {
            return try RemoteStore(remote.location, variables: context.variables)
        } catch let error as SyncError {
            var failure = error.failure
            if case .noCredentials = error, remote.credentials != nil {
                failure.hint = "The set that --credentials names is still inside the vault. " + (failure.hint ?? "")
            }
            throw failure
        }
    }
}
