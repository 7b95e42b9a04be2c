import VaultEngine
import VaultSystem

enum AgentCommand: Command {
    static var name: String { Agent.command }
    static var operands: String { "SOCKET" }
    static var help: Help { Help(summary: "Hold keys for `vault unlock`, which starts it", isHidden: true) }

    static func run(_ arguments: Arguments, _ context: Context) throws -> ExitStatus {
        guard try File.standardInput.status().kind == .socket else {
            throw Failure.usage("the agent is not started by hand", hint: "Run `vault unlock`.")
        }
        CurrentProcess.detach()
        var server = AgentServer(listener: .standardInput, path: try arguments.text(0) ?? "")
        server.serve()
        return .done
    }
}
