extension CommandGroup {
    static var everyday: CommandGroup {
        CommandGroup(
            title: "Every day",
            commands: [
                UnlockCommand.self, LockCommand.self, StatusCommand.self, GenerateCommand.self, EditCommand.self,
                FindCommand.self, OTPCommand.self, AuditCommand.self, RotateSecretsCommand.self,
                CompletionsCommand.self, HelpCommand.self,
                AgentCommand.self, ClearClipboardCommand.self, CompleteCommand.self, ManualCommand.self,
            ])
    }
}
