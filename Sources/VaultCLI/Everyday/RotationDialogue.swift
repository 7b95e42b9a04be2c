import VaultCore
import VaultEngine
import VaultSystem
import VaultText

/// The questions and reports of `rotate`.
struct RotationDialogue {
    private enum Answer {
        case replace(Bytes)
        case skip, quit
    }

    private let rotation: SecretRotation
    private let recipe: SecretRecipe
    private let context: Context

    init(_ rotation: SecretRotation, recipe: SecretRecipe, context: Context) {
        self.rotation = rotation
        self.recipe = recipe
        self.context = context
    }

    func generateAll(_ arguments: Arguments) throws {
        let secrets = rotation.secrets.filter(\.canBeGenerated)
        if !secrets.isEmpty {
            context.note("Each line is one secret:")
            for secret in secrets { context.note("  " + secret.references.joined(separator: ", ")) }
            try context.requireConsent("Give \(counted(secrets.count, "secret")) a random value?", arguments)
            try save(secrets.map { ($0, recipe.generate()) })
            tellOfEnd(done: secrets.count)
        }
        let others = rotation.secrets.filter { !$0.canBeGenerated }
        guard !others.isEmpty else { return }
        context.note(
            "Left, since no random word can stand in for them. Rotate without --generate, or tag a setting \(Metadata.notSecretTag):"
        )
        for secret in others { context.note("  " + secret.references.joined(separator: ", ")) }
    }

    func askForEach() throws {
        var done = 0
        defer { tellOfEnd(done: done) }
        for (index, secret) in rotation.secrets.enumerated() {
            context.note("[\(index + 1)/\(rotation.secrets.count)] " + secret.references.joined(separator: ", "))
            switch try answer(for: secret) {
            case .replace(let value):
                try save([(secret, value)])
                done += 1
            case .skip: continue
            case .quit: return
            }
        }
    }

    private func answer(for secret: HeldSecret) throws -> Answer {
        let choices = (secret.canBeGenerated ? "[g]enerate, " : "") + "[t]ype, read a [f]ile, [s]kip or [q]uit? "
        while true {
            let value: Bytes?
            switch try context.console.ask("  " + choices)?.lowercased() {
            case "g" where secret.canBeGenerated, "generate" where secret.canBeGenerated:
                return .replace(recipe.generate())
            case "t", "type": value = try typedValue(for: secret)
            case "f", "file": value = try valueOfFile()
            case "s", "skip": return .skip
            case "q", "quit", nil: return .quit
            default: continue
            }
            guard let value, !value.isEmpty else { continue }
            guard let objection = secret.objection(to: value) else { return .replace(value) }
            context.note("  " + objection)
        }
    }

    private func typedValue(for secret: HeldSecret) throws -> Bytes? {
        let subject = !secret.isInURL ? "value" : secret.takesURL ? "password or URL" : "password"
        let typed = try context.console.askSecret("  New \(subject): ")?.lend { Bytes($0) }
        guard context.console.terminal?.discardInput() == true else { return typed }
        context.note("  The prompt takes one line, and more were pasted. Read it from a file.")
        return nil
    }

    /// A file of one line loses its line end, as a piped value does.
    private func valueOfFile() throws -> Bytes? {
        guard let path = try context.console.ask("  Path: "), !path.isEmpty else { return nil }
        do {
            let value = try File.reading(path).readAll(within: .valueBytes)
            return value.dropLast(ValueInput.lineEndSize(of: value))
        } catch {
            // The path is left out, in case the secret itself was pasted there.
            context.note("  That file cannot be read.")
            return nil
        }
    }

    private func save(_ changes: [(secret: HeldSecret, new: Bytes)]) throws {
        for name in try rotation.replace(changes) {
            context.warn("'\(name)' was changed meanwhile, and stays as it is")
        }
    }

    private func tellOfEnd(done: Int) {
        context.note(
            "Rotated \(done) of \(counted(rotation.secrets.count, "secret"))."
                + (done == 0
                    ? "" : " The old values work until their services get the new ones, which `vault get` prints."))
    }
}
