import VaultText

enum WhoCommand: Command {
    static var name: String { "who" }
    static var operands: String { "SELECTOR" }
    static var time: Option {
        Option("at", value: "DATE", "Who could then: a day such as 2027-03-01, or 2027-03-01T12:00:00Z")
    }
    static var options: [Option] { [time, .json] }

    static var help: Help {
        Help(
            summary: "List who can read an entry or a folder",
            examples: ["vault who prod/db", "vault who prod/ --at 2027-03-01"],
            details: """
                SELECTOR is a NAME or a PREFIX/, which need not exist. A day, in UTC, counts everyone who could read at some
                moment of it. Times are the claims of the owners who changed the members.
                """)
    }

    static func run(_ arguments: Arguments, _ context: Context) throws -> ExitStatus {
        let period = try arguments.text(time).map { text in
            guard let start = Timestamp(iso: text) else {
                throw arguments.usage("--at takes a day such as 2027-03-01, or a time such as 2027-03-01T12:00:00Z")
            }
            return start...(text == start.date ? start.adding(seconds: 86400 - 1) : start)
        }
        let (readers, partly) = try context.store().readers(of: arguments.selectors()[0], during: period)
        if arguments.has(.json) {
            context.write(
                .array(readers.map { .object([("name", .string($0.name)), ("role", .string($0.role.name))]) }))
        } else {
            context.write(Table(readers.map { [$0.name.printable, $0.role.name] }).text)
        }
        if !partly.isEmpty { context.note("A part of it is also open to \(partly.withRoles).") }
        return .done
    }
}
