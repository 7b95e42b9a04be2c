import VaultCore

extension Model {
    private static let grants: [[Area: Role]] = [
        ["dev/": .writer], ["prod/": .writer], ["dev/db/": .writer], ["dev/": .reader],
        ["dev/": .writer, "prod/": .reader],
        ["dev/": .reader, "dev/db/": .writer], ["dev/db/": .reader, "prod/": .writer],
        ["dev/": .writer, "prod/": .writer],
    ]

    func changeMembers(by _: Person) throws { try changeMembers { someChange(of: $0.ledger.file.rights, by: $0) } }

    /// A guest with one folder joins, or one leaves.
    func changeContractor(by _: Person) throws {
        try changeMembers { owner in
            if let guest = guests(among: owner.ledger.file.rights).first { return .removeMember(guest) }
            return newGuest { usesGrants ? Rights(only: [random.pick(["dev/", "prod/"]): .reader]) : Rights(.reader) }
        }
    }

    private func guests(among rights: [String: Rights]) -> [String] {
        rights.keys.filter { name in !people.contains { $0.name == name } }.sorted()
    }

    private func newGuest(_ rights: () -> Rights) -> Edit {
        let key = newKey()
        oracle.keys["g\(stepNumber)"] = key
        return .addMember("g\(stepNumber)", key: key.publicKey.text, rights())
    }

    private func changeMembers(_ choose: (_ owner: Person) -> Edit) throws {
        let owners = people.filter { $0.ledger.file.rights[$0.name]?.role == .owner }
        guard !owners.isEmpty else { return }
        let owner = random.pick(owners)
        let edit = choose(owner)
        if try perform(edit, by: owner) { tally["change of members", default: 0] += 1 }
        try commitIfChanged(by: owner)
    }

    private func someChange(of rights: [String: Rights], by owner: Person) -> Edit {
        let guests = guests(among: rights)
        let colleague = random.pick(people.filter { $0 !== owner }).name
        if usesGrants, toss() {
            // The founder keeps the whole vault, since the model looks at each file with that key.
            let name = random.pick(people.dropFirst().filter { $0 !== owner }.map(\.name) + guests.prefix(1))
            let wanted = random.number(0..<4) == 0 ? Rights(.writer) : Rights(only: random.pick(Self.grants))
            return .setRights(name, wanted)
        }
        if rights[colleague]?.role == .reader || random.number(0..<5) == 0 {
            return .setRights(colleague, Rights(random.pick(Role.allCases.filter { $0 != rights[colleague]?.role })))
        }
        if random.number(0..<3) < guests.count { return .removeMember(random.pick(guests)) }
        return newGuest {
            usesGrants && toss() ? Rights(only: random.pick(Self.grants)) : Rights(random.pick([.reader, .writer]))
        }
    }
}
