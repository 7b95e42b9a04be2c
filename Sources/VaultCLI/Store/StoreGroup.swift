extension CommandGroup {
    static var store: CommandGroup {
        CommandGroup(
            title: "Store",
            commands: [
                InitCommand.self, KeygenCommand.self, PubkeyCommand.self, AddCommand.self, SetCommand.self,
                GetCommand.self, HasCommand.self, ListCommand.self, MoveCommand.self, CopyCommand.self,
                RemoveCommand.self, RestoreCommand.self, InfoCommand.self, VerifyCommand.self,
            ])
    }
}
