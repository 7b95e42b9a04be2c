extension CommandGroup {
    static var git: CommandGroup {
        CommandGroup(
            title: "Git",
            commands: [
                GitSetupCommand.self, GitDiffCommand.self, GitCheckCommand.self, GitRepairCommand.self,
                GitUpdateCommand.self, LogCommand.self,
                GitMergeDriverCommand.self, GitTextconvCommand.self,
            ])
    }
}
