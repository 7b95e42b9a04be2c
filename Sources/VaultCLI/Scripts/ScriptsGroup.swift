extension CommandGroup {
    static var scripts: CommandGroup {
        CommandGroup(
            title: "Scripts and CI",
            commands: [
                RunCommand.self, EnvCommand.self, InjectCommand.self, HelperAWSCommand.self, HelperGitCommand.self,
                HelperDockerCommand.self, ScanCommand.self, KeepFileCommand.self, SandboxInitCommand.self,
            ])
    }
}
