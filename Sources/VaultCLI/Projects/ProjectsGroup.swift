extension CommandGroup {
    static var projects: CommandGroup {
        CommandGroup(
            title: "Projects",
            commands: [AdoptCommand.self, ProjectCheckCommand.self, FolderDiffCommand.self, TagCommand.self])
    }
}

extension Option {
    static var environment: Option {
        Option("environment", short: "e", value: "ENV", "Use this environment of vault.yaml")
    }
}
