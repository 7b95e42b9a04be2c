import VaultCore
import VaultCrypto
import VaultEngine
import VaultProject
import VaultSystem
import VaultText

/// All that a command may touch outside itself: the environment, the streams, the terminal, the clock and the vault.
final class Context {
    /// The name that the binary is installed under.
    let program: String
    private(set) var console: Console
    private(set) var setup: Setup
    private var output = Bytes()
    private var opened: Store?
    /// `--yes` was given.
    private var hasConsent = false

    init(program: String, variables: Variables) {
        self.program = program
        console = Console(program: program, variables: variables)
        setup = Setup(variables: variables, interaction: console)
    }

    var variables: Variables { setup.variables }
    var now: Timestamp { setup.now() }
    var isOutputTerminal: Bool { File.standardOutput.isTerminal }
    /// For standard output.
    var style: Style { Style(for: .standardOutput, variables: variables) }

    func configure(with arguments: Arguments) throws(Failure) {
        if let folder = try arguments.text(.directory) {
            guard !folder.isEmpty else { throw arguments.usage("-C needs DIR") }
            do { try CurrentProcess.enter(folder) } catch { throw error.failure }
        }
        setup.vaultPath = try arguments.text(.vault)
        setup.keyFile = try arguments.text(.keyFile)
        // An unset shell variable must not quietly select another vault.
        guard setup.vaultPath != "" else { throw arguments.usage("--vault needs PATH") }
        if arguments.has(.noInput) { forbidPrompts() }
        hasConsent = arguments.has(.yes)
        setup.gitDriver = { [program, variables, keyFile = setup.keyFile] in
            try GitSetupCommand.driver(program: program, variables: variables, keyFile: keyFile)
        }
    }

    func forbidPrompts() {
        console.mayAsk = false
        setup.interaction = console
    }

    /// The vault, opened on first use.
    func store() throws -> Store {
        if let opened { return opened }
        let store = try Store(setup)
        store.admit = { [unowned self] in try admit($0) }
        opened = store
        return store
    }

    func write(_ bytes: Bytes) { if output.isEmpty { output = bytes } else { output += bytes } }
    func write(_ text: String) { output += text.utf8 }
    func write(_ json: JSON) { write(json.pretty) }

    func print(_ line: String) {
        output += line.utf8
        output.append(.lineFeed)
    }

    /// Prints a key at once, so that it never lies in ordinary memory.
    func write(secret: SecretBytes) throws(SystemError) {
        try flush()
        try secret.lend { text throws(SystemError) in try File.standardOutput.write(text) }
    }

    func flush() throws(SystemError) {
        defer { output = [] }
        do { try File.standardOutput.write(output) } catch { if !error.isClosedPipe { throw error } }
    }

    func warn(_ message: String) { console.warn(message) }

    /// A line for people, on standard error.
    func note(_ message: String) { console.note(message) }

    /// Says what was done, where a person is watching. Scripts have the exit status.
    func confirmDone(_ message: @autoclosure () -> String) { if File.standardError.isTerminal { note(message()) } }

    func report(_ error: any Error) {
        var failure = Failure(error)
        for problem in (error as? UnresolvedProject)?.problems ?? [] { note(problem.message) }
        if case .noEntry(let name) = error as? VaultError, let opened {
            if let removed = try? opened.find(name)?.entry, removed.status == .removed, removed.keepsAValue {
                failure.hint = "It was removed. `vault restore \(name.word)` brings it back."
            } else if let names = try? opened.names().map(\.text).filter({ $0 != name.text }),
                let nearest = Suggestion.nearest(to: name.text, among: names)
                    ?? names.first(where: { Path.name(of: $0) == name.text })
            {
                failure.hint = "Did you mean '\(nearest)'?"
            }
        }
        if case .noEntry(let name) = error as? VaultError, let hint = hintIfVariable(name.text) { failure.hint = hint }
        if case .referenceNamesNoEntry(_, let name) = error as? SelectionError,
            let nearest = Suggestion.nearest(to: name.text, among: (try? opened?.names().map(\.text)) ?? [])
        {
            failure.hint = "Did you mean '\(nearest)'?"
        }
        console.report(failure)
    }

    /// No option is ignored in silence.
    func warnIfGiven(_ option: Option, _ arguments: Arguments, hasNoEffect reason: String) {
        if arguments.has(option) { warn("--\(option.name) has no effect \(reason)") }
    }

    /// Nobody gains access as a side effect.
    private func admit(_ strangers: [Member]) throws {
        guard !hasConsent else { return }
        let message = "as in another copy seen here, this also lets in \(strangers.withRoles)"
        if console.terminal != nil { note(message) }
        guard try console.confirm("Let them in?") == true else {
            throw Failure(
                .untrusted, message,
                hint:
                    "Nothing was changed. To let them in, add --yes. To keep one out, run `vault member rm` on them first."
            )
        }
        hasConsent = true
    }

    /// Goes on only with `--yes` or a confirmation. `status` is the exit where nobody can be asked.
    func requireConsent(_ question: String, _ arguments: Arguments, otherwise status: ExitStatus = .usage) throws {
        guard !arguments.has(.yes) else { return }
        guard let answer = try console.confirm(question) else {
            throw Failure(status, "this needs a confirmation, and there is no terminal to ask on", hint: "Add --yes.")
        }
        guard answer else {
            throw Failure(status == .usage ? .failed : status, "cancelled", hint: "Nothing was changed.")
        }
    }
}
