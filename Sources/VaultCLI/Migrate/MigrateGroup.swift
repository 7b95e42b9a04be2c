extension CommandGroup {
    static var migrate: CommandGroup { CommandGroup(title: "Migrate", commands: []) }
}
