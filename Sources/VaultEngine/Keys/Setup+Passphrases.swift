import VaultCore
import VaultCrypto

extension Setup {
    private static let attempts = 3

    /// Opens something with the passphrase in `variable`, or else asks until `open` gives a result.
    func withPassphrase<Value>(
        for purpose: PassphrasePurpose, variable: String?, missing: LockReason, wrong: LockReason,
        open: (Passphrase) throws -> Value?
    ) throws -> Value {
        if let variable, let given = try variables.passphrase(variable) {
            guard let value = try open(given) else { throw VaultError.locked(wrong) }
            return value
        }
        for attempt in 1...Self.attempts {
            guard let answer = try interaction.passphrase(for: purpose, attempt: attempt) else {
                throw VaultError.locked(attempt == 1 ? missing : wrong)
            }
            if !answer.isEmpty, let value = try open(answer) { return value }
        }
        throw VaultError.locked(wrong)
    }

    /// A passphrase to be set, from the first of `variables` that has one, or else from the user.
    package func newPassphrase(
        for purpose: PassphrasePurpose, variables names: [String] = ["VAULT_NEW_PASSPHRASE"]
    ) throws -> Passphrase {
        var found: Passphrase?
        for name in names where found == nil { found = try variables.passphrase(name) }
        if found == nil { found = try interaction.passphrase(for: purpose, attempt: 1) }
        guard let found else { throw VaultError.locked(.needsNewPassphrase(variable: names.first ?? "")) }
        guard !found.isEmpty else { throw VaultError.invalid(.emptyPassphrase) }
        return found
    }
}
