import VaultEngine

enum RemoteRemoveCommand: Command {
    static var name: String { "remote rm" }

    static var help: Help {
        Help(
            summary: "Forget this copy's remote", examples: ["vault remote rm"],
            details: "The object stays in the store.")
    }

    static func run(_ arguments: Arguments, _ context: Context) throws -> ExitStatus {
        let state = try RemoteState(context.setup)
        guard let remote = try state.remote() else { throw SyncError.noRemote }
        try state.set(nil)
        context.confirmDone("Forgot \(remote.location).")
        return .done
    }
}
