import VaultCore

/// Which key a command would use, and whose that is in the vault.
package struct KeyStanding {
    /// An option, a variable, the agent, or the path of the default key file. Nil where there is no key.
    package var source: String?
    /// Nil unless the vault opened.
    package var member: Member?
    /// Why it did not, where a key was tried.
    package var obstacle: (any Error)?
}

extension Setup {
    /// It asks nothing, runs no key command, writes nothing and does not put off the agent's time-out.
    package func keyStanding() -> KeyStanding {
        let names = ["VAULT_KEY", "VAULT_KEY_FILE", "VAULT_KEY_COMMAND", "VAULT_PASSPHRASE", "VAULT_PASSPHRASE_FILE"]
        var standing = KeyStanding(source: keyFile == nil ? names.first(where: variables.isSet) : "--key-file")
        guard standing.source != "VAULT_KEY_COMMAND" else { return standing }
        do {
            let id = try? vaultID()
            let held = id.flatMap(Agent(self).peek).map { PinnedKey($0.key, pin: $0.pin) }
            var credential = try Credential.explicit(in: self)
            if credential == nil {
                credential = try held.map(Credential.key) ?? Credential.defaultKey(in: self)
                standing.source = held != nil ? "the agent" : credential == nil ? nil : defaultKeyFile
            }
            if case .closedKey(let closed) = credential {
                credential = held?.pair.publicKey == closed.publicKey ? held.map(Credential.key) : nil
            }
            guard let id, let credential else { return standing }
            var quiet = forDriver(on: try locateVault())
            quiet.provide(credential, forVault: id)
            standing.member = try Store(quiet).member
        } catch { standing.obstacle = error }
        return standing
    }
}
