import VaultCore

enum MemberAccessCommand: Command {
    static var name: String { "member access" }
    static var operands: String { "MEMBER" }
    static var all: Option { Option("all", "Give the whole vault") }
    static var role: Option {
        Option(
            "role", value: "owner|writer|reader", "The role, where --only names none (default: as before, or reader)")
    }
    static var options: [Option] { [AccessOptions.only, all, role, .json, .yes] }

    static var help: Help {
        Help(
            summary: "Replace the folders that a member has",
            examples: [
                "vault member access ana --only dev/=writer --only staging/=reader", "vault member access ana --all",
            ],
            details: """
                Without a role, a folder that they had keeps its role, and anything new is read-only. If they would gain
                removed entries or earlier values, it asks first. If they lose anything, it is sealed anew without them,
                and this prints the new pin and lists what to rotate, as `vault member rm` does.
                """)
    }

    static func run(_ arguments: Arguments, _ context: Context) throws -> ExitStatus {
        guard arguments.has(AccessOptions.only) != arguments.has(all) else {
            throw arguments.usage("give either --only or --all")
        }
        let name = try arguments.memberName()
        let given = try arguments.choice(role, among: Role.choices)
        let store = try context.store()
        let format = store.info.format
        let before = try store.ownedMember(named: name).access
        guard given != nil || before.role != .owner || arguments.has(all) else {
            throw arguments.usage(
                "'\(name)' is an owner, who always has the whole vault; add --role writer or --role reader")
        }
        let access = try AccessOptions.access(arguments, role: given ?? .reader, keeping: given == nil ? before : nil)
        let exposed = try AccessOptions.settlingHistory(for: name, access, arguments, context) {
            try store.setAccess(access, ofMember: name, history: $0)
        }
        try MemberRemoveCommand.report("'\(name)' is now \(access).", exposed: exposed, arguments, context)
        if given == nil, arguments.has(all), access.role < before.role {
            context.note("To let them write all of it, add --role writer.")
        }
        try AccessOptions.tellOfFormat(since: format, context)
        return .done
    }
}
