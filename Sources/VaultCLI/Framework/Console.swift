import VaultCrypto
import VaultEngine
import VaultSystem
import VaultText

/// The person at the terminal: messages on standard error, and prompts on `/dev/tty`.
struct Console: Interaction {
    let program: String
    let variables: Variables
    var mayAsk = true

    /// Nil where nobody can be asked.
    var terminal: Terminal? { mayAsk ? Terminal() : nil }
    private var style: Style { Style(for: .standardError, variables: variables) }

    func note(_ message: String) { emit(prepared(message)) }
    func warn(_ message: String) { emit("\(program): \(style.yellow("warning:")) \(prepared(message))") }
    func notice(_ notice: Notice) {
        if case .gitWasSetUp = notice { note(notice.description) } else { warn(notice.description) }
    }

    func report(_ failure: Failure) {
        emit(
            "\(style.red(program + ":")) \(prepared(failure.message))"
                + (failure.hint.map { "\n  " + prepared($0) } ?? ""))
    }

    private func prepared(_ text: String) -> String { text.withoutKeys.renamingProgram(to: program).printable }
    private func emit(_ line: String) { try? File.standardError.write(Bytes((line + "\n").utf8)) }

    /// One typed line, not echoed. Nil where nobody can be asked, or at the end of input.
    func askSecret(_ prompt: String) throws(SystemError) -> SecretBytes? { try readLine(prompt, hidden: true) }

    /// One typed line, without white space around it.
    func ask(_ prompt: String) throws(SystemError) -> String? {
        try readLine(prompt, hidden: false)?.lend { String(decoding: $0, as: UTF8.self).trimmed }
    }

    func confirm(_ question: String, default assumed: Bool = false) throws(SystemError) -> Bool? {
        guard terminal != nil else { return nil }
        guard let answer = try ask(question + (assumed ? " [Y/n] " : " [y/N] "))?.lowercased() else { return false }
        return answer.isEmpty ? assumed : answer == "y" || answer == "yes"
    }

    private func readLine(_ prompt: String, hidden: Bool) throws(SystemError) -> SecretBytes? {
        guard let terminal else { return nil }
        var result: Result<Int?, SystemError> = .success(nil)
        let buffer = SecretBytes(count: Terminal.lineLimit) { buffer in
            result = Result { () throws(SystemError) in
                try terminal.readLine(prompt.printable, hidden: hidden, into: buffer)
            }
        }
        return try result.get().map { buffer.slice(0..<$0) }
    }

    func passphrase(for purpose: PassphrasePurpose, attempt: Int) throws -> Passphrase? {
        guard let terminal else { return nil }
        if attempt > 1 { try terminal.write("Wrong passphrase. Try again.\n") }
        let (prompt, isNew) = Self.prompt(for: purpose)
        for _ in 0..<3 {
            guard let first = try askSecret(prompt).map(Passphrase.init) else { return nil }
            guard isNew, !first.isEmpty else { return first }
            guard let second = try askSecret("Repeat the passphrase: ").map(Passphrase.init) else { return nil }
            if first.matches(second) { return first }
            try terminal.write("The passphrases do not match.\n")
        }
        return nil
    }

    private static func prompt(for purpose: PassphrasePurpose) -> (text: String, isNew: Bool) {
        switch purpose {
        case .vault: ("Passphrase: ", false)
        case .otherCopy: ("Passphrase of the other copy: ", false)
        case .keyFile: ("Passphrase of the key file: ", false)
        case .protected(let name): ("Passphrase of '\(name)': ", false)
        case .newVault, .newMember: ("New passphrase: ", true)
        case .newKeyFile: ("New passphrase for the key file: ", true)
        case .newProtected(let name): ("New passphrase for '\(name)': ", true)
        }
    }
}
