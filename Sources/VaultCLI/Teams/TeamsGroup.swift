extension CommandGroup {
    static var teams: CommandGroup {
        CommandGroup(
            title: "Teams",
            commands: [
                MemberAddCommand.self, MemberListCommand.self, MemberRemoveCommand.self, MemberRoleCommand.self,
                MemberAccessCommand.self, WhoCommand.self,
                MemberLogCommand.self, PasswdCommand.self, RekeyCommand.self, TrustCommand.self, MergeCommand.self,
                ResolveCommand.self,
            ])
    }
}
