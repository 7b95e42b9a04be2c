extension CommandGroup {
    static var everyday: CommandGroup { CommandGroup(title: "Every day", commands: [HelpCommand.self]) }
}
