import VaultEngine

enum LockCommand: Command {
    static var name: String { "lock" }

    static var help: Help {
        Help(
            summary: "Make the agent forget every key", examples: ["vault lock"],
            details: "The agent ends. A key that a variable or a file without a passphrase holds goes on working.")
    }

    static func run(_ arguments: Arguments, _ context: Context) throws -> ExitStatus {
        let wasRunning = try Agent(context.setup).stop()
        context.confirmDone(wasRunning ? "Locked." : "Nothing was unlocked.")
        return .done
    }
}
