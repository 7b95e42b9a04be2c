extension CommandGroup {
    static var projects: CommandGroup {
        CommandGroup(
            title: "Projects",
            commands: [
                AdoptCommand.self, ExtendCommand.self, ProjectCheckCommand.self, FolderDiffCommand.self,
                PromoteCommand.self, TagCommand.self,
            ])
    }
}

extension Option {
    static var environment: Option { environment("Use this environment of vault.yaml") }

    static func environment(_ help: String) -> Option { Option("environment", short: "e", value: "ENV", help) }

    static var plainSettings: Option { Option("plain-settings", "Write all that looks like a setting into vault.yaml") }

    /// `-e` where it takes a name, a list with commas, or `all`.
    static func environments(_ help: String, repeats: Bool = false) -> Option {
        Option("environment", short: "e", value: "ENVS", repeats: repeats, help)
    }
}
