extension CommandGroup {
    static var store: CommandGroup {
        CommandGroup(
            title: "Store",
            commands: [
                InitCommand.self, KeygenCommand.self, PubkeyCommand.self, KeyKeepCommand.self, AddCommand.self,
                SetCommand.self, GetCommand.self, ShowCommand.self, HasCommand.self, ListCommand.self,
                MoveCommand.self, CopyCommand.self,
                RemoveCommand.self, HistoryCommand.self, RestoreCommand.self, ForgetCommand.self, InfoCommand.self,
                VerifyCommand.self,
            ])
    }
}
