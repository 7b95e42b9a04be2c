extension CommandGroup {
    static var migrate: CommandGroup {
        CommandGroup(title: "Migrate", commands: [ImportCommand.self, MigrateCommand.self, ExportCommand.self])
    }
}
