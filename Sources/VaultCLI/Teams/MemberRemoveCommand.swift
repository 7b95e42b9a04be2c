import VaultCore

enum MemberRemoveCommand: Command {
    static var name: String { "member rm" }
    static var operands: String { "MEMBER" }
    static var options: [Option] { [.json, .yes] }

    static var help: Help {
        Help(
            summary: "Remove a member, and list what to rotate", examples: ["vault member rm ci"],
            details: """
                Seals all that they could read anew without them, and prints the new pin. They can still open the copies that
                they have, so each of those values stays marked as exposed, in `vault audit` and `vault ls -l`, until it changes.
                Give the pin to CI as VAULT_ID: a fresh runner then refuses any copy from before the removal.
                """)
    }

    static func run(_ arguments: Arguments, _ context: Context) throws -> ExitStatus {
        let name = try arguments.memberName()
        let store = try context.store()
        let exposed = try store.removeMember(named: name)
        let pin = store.info.pin.hex
        if arguments.has(.json) {
            context.write(.object([("pin", .string(pin)), ("exposed", .strings(exposed.map(\.text)))]))
        } else {
            context.print(pin)
        }
        context.note("Removed '\(name)'." + (exposed.isEmpty ? "" : " They could read these, so rotate them:"))
        try list(exposed, context)
        return .done
    }

    static func list(_ exposed: [EntryName], _ context: Context) throws {
        guard !exposed.isEmpty else { return }
        for entry in exposed { context.note("  " + entry.text) }
        try TokenReport.advise(afterLossOf: exposed, context)
    }
}
