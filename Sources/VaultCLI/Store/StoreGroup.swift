extension CommandGroup {
    static var store: CommandGroup {
        CommandGroup(
            title: "Store",
            commands: [
                InitCommand.self, KeygenCommand.self, PubkeyCommand.self, AddCommand.self, SetCommand.self,
                GetCommand.self, HasCommand.self, ListCommand.self, RemoveCommand.self,
            ])
    }
}
