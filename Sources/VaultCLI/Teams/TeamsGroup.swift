extension CommandGroup {
    static var teams: CommandGroup { CommandGroup(title: "Teams", commands: []) }
}
