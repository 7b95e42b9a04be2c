import VaultSystem

enum KeepFileCommand: Command {
    static var name: String { "keep-file" }
    static var operands: String { "[NAME]" }
    static var help: Help { Help(summary: "Hold a file for `vault run --file`, which starts it", isHidden: true) }

    static func run(_ arguments: Arguments, _ context: Context) throws -> ExitStatus {
        guard try File.standardInput.status().kind == .pipe, let name = try arguments.text(0) else {
            throw Failure.usage("this command is not run by hand", hint: "Run `vault run --file`.")
        }
        try KeptFile.keep(named: name)
        return .done
    }
}
