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
                The list goes by value: it has copies, equal values and moved entries in other folders too.
                Give the pin to CI as VAULT_ID: a fresh runner then refuses any copy from before the removal.
                """)
    }

    static func run(_ arguments: Arguments, _ context: Context) throws -> ExitStatus {
        let name = try arguments.memberName()
        try report("Removed '\(name)'.", exposed: context.store().removeMember(named: name), arguments, context)
        return .done
    }

    /// `exposed` is nil where the member lost nothing. The pin comes last, with what to do with it.
    static func report(_ done: String, exposed: [EntryName]?, _ arguments: Arguments, _ context: Context) throws {
        let pin = try context.store().info.pin.hex
        let names = exposed ?? []
        context.note(done + (names.isEmpty ? "" : " They could read these, so rotate them:"))
        for name in names { context.note("  " + name.text) }
        if !names.isEmpty {
            context.note("`vault rotate --exposed` goes through them, once for each distinct value.")
            try TokenReport.advise(afterLossOf: names, context)
        }
        if exposed != nil {
            context.note(
                "The new pin makes a fresh machine refuse any copy from before this. Set it as VAULT_ID in CI:")
        }
        if arguments.has(.json) {
            context.write(.object([("pin", .string(pin)), ("exposed", .strings(names.map(\.text)))]))
        } else if exposed != nil {
            context.print(pin)
        }
    }
}
