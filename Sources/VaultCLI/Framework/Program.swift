import VaultSystem
import VaultText

package enum Program {
    static let version = "2.0.0"
    /// The first release that opens format 2.
    static let firstWithGrants = "1.1"

    package static func main() -> Never {
        CurrentProcess.hideMemory()
        let words = CurrentProcess.arguments
        let invoked = Path.name(of: String(decoding: words.first ?? [], as: UTF8.self))
        let helper = helperCommand(invokedAs: invoked)
        let program = helper.isEmpty && !invoked.isEmpty ? invoked : "vault"
        CurrentProcess.reportResourceLimits(program: program)
        let context = Context(program: program, variables: .process)
        CurrentProcess.exit(run(helper + words.dropFirst(), in: context).rawValue)
    }

    /// Docker and git find a credential helper by the name of a link to this binary.
    private static func helperCommand(invokedAs name: String) -> [Bytes] {
        if name.utf8.starts(with: "docker-credential-".utf8) { return [Bytes("helper".utf8), Bytes("docker".utf8)] }
        return name.utf8.starts(with: "git-credential-".utf8) ? [Bytes("helper".utf8), Bytes("git".utf8)] : []
    }

    private static func run(_ words: [Bytes], in context: Context) -> ExitStatus {
        do {
            var status = ExitStatus.done
            switch try Invocation(words) {
            case .bare:
                // It is still wrong usage, so standard output stays empty.
                try? File.standardError.write(Bytes(HelpText.overview(program: context.program).utf8))
                status = .usage
            case .version: context.print("vault \(version)")
            case .overview: context.write(HelpText.overview(program: context.program))
            case .group(let word): context.write(HelpText.commands(of: word, program: context.program))
            case .help(let command): context.write(HelpText.page(command, program: context.program))
            case .run(let command, let arguments):
                try context.configure(with: arguments)
                status = try command.run(arguments, context)
            }
            try context.flush()
            return status
        } catch {
            context.report(error)
            return Failure(error).status
        }
    }
}
