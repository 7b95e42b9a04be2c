import VaultSystem

extension Variables {
    var turnsGitOff: Bool { self["VAULT_GIT"] == "off" }
}

extension Setup {
    /// In a partial clone git fetches old commits' files, and may ask for a password only where we may.
    var variablesForGit: Variables { interaction.mayAsk ? variables : variables.overriding(["GIT_TERMINAL_PROMPT=0"]) }

    func git(at path: String) -> Git? { Git(file: path, variables: variablesForGit) }
}
