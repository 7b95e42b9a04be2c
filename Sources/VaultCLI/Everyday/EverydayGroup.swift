extension CommandGroup {
    static var everyday: CommandGroup {
        CommandGroup(
            title: "Every day",
            commands: [UnlockCommand.self, LockCommand.self, StatusCommand.self, AgentCommand.self, HelpCommand.self])
    }
}
