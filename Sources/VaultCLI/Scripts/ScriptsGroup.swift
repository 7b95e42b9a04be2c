extension CommandGroup {
    static var scripts: CommandGroup { CommandGroup(title: "Scripts and CI", commands: []) }
}
