extension CommandGroup {
    static var r2: CommandGroup {
        CommandGroup(
            title: "R2 and sync",
            commands: [
                CreateCommand.self, RotateCommand.self, RevokeCommand.self, CheckCommand.self, PresignCommand.self,
                TempCommand.self, RemoteSetCommand.self,
                RemoteShowCommand.self, RemoteRemoveCommand.self, SyncCommand.self, CloneCommand.self,
            ])
    }
}
