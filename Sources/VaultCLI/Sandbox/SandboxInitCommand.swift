import VaultEnvironment
import VaultSandbox

enum SandboxInitCommand: Command {
    static var name: String { Confinement.insideCommand }
    static var help: Help { Help(summary: "Be the first process of `vault run --sandbox`", isHidden: true) }

    static func run(_ arguments: Arguments, _ context: Context) throws -> ExitStatus {
        let error = try Confinement.becomeFirstProcess()
        var failure = RunCommand.failure(error, VariableList())
        if error.isMissing { failure.hint = "Check the word after --, and PATH. --read PATH shows more of the disk." }
        throw failure
    }
}
