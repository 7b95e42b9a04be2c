extension CommandGroup {
    static var r2: CommandGroup { CommandGroup(title: "R2 and sync", commands: []) }
}
