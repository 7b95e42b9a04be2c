import TestSupport
import Testing

/// Ways in which two copies with sections come apart. Each must come together again with nothing lost.
enum Parting: CaseIterable {
    case devMerges, prodMerges, firstGrant, ownFirstGrant, folderInsideAnother, narrowing, removal

    func play(in team: Exchange) throws {
        switch self {
        case .devMerges, .prodMerges: try editApart(team)
        case .firstGrant: try crossTheFirstGrant(team)
        case .ownFirstGrant: try crossOwnFirstGrant(team)
        case .folderInsideAnother: try crossAGrantInside(team)
        case .narrowing: try crossANarrowing(team)
        case .removal: try crossARemoval(team)
        }
    }

    private func editApart(_ team: Exchange) throws {
        let dev = try team.join("dev", "dev/")
        let prod = try team.join("prod", "prod/")
        try team.share(dev).succeed()
        for name in ["dev/db", "dev/new"] { try team.edit(name, on: dev) }
        for name in ["prod/db", "prod/new"] { try team.edit(name, on: prod) }
        for box in self == .devMerges ? [prod, dev] : [dev, prod] { try team.share(box).succeed() }
        #expect(try team.edited() == ["dev/db", "dev/new", "prod/db", "prod/new"])
        #expect(try dev.vault("ls").lines == ["dev/db", "dev/new"])
    }

    /// One side is still in format 1.
    private func crossTheFirstGrant(_ team: Exchange) throws {
        let whole = try team.join("whole")
        for name in ["dev/db", "prod/db"] { try team.edit(name, on: whole) }
        let dev = try team.join("dev", "dev/")
        try team.edit("dev/new", on: dev)
        for box in [dev, whole, dev] { try team.share(box).succeed() }
        #expect(try team.edited() == ["dev/db", "dev/new", "prod/db"])
        #expect(try dev.get("dev/db") == "new value of dev/db" && dev.vault("get", "prod/db").status == 7)
    }

    /// The one who merges is the one whom the first grant narrows.
    private func crossOwnFirstGrant(_ team: Exchange) throws {
        let dev = try team.join("dev")
        try team.edit("dev/db", on: dev)
        try team.owner.vault("member", "access", "dev", "--only", "dev/").succeed()
        try team.edit("prod/db", on: team.owner)
        for box in [team.owner, dev] { try team.share(box).succeed() }
        #expect(try team.edited() == ["dev/db", "prod/db"] && dev.vault("get", "prod/db").status == 7)
    }

    private func crossAGrantInside(_ team: Exchange) throws {
        let dev = try team.join("dev", "dev/")
        let prod = try team.join("prod", "prod/")
        try team.share(dev).succeed()
        try team.edit("dev/db", on: dev)
        for name in ["prod/db", "prod/pay/key"] { try team.edit(name, on: prod) }
        let pay = try team.join("pay", "prod/pay/")
        try team.edit("prod/pay/new", on: pay)
        for box in [pay, prod, dev, pay] { try team.share(box).succeed() }
        #expect(try team.edited() == ["dev/db", "prod/db", "prod/pay/key", "prod/pay/new"])
        #expect(try pay.vault("ls").lines == ["prod/pay/key", "prod/pay/new"])
    }

    private func crossANarrowing(_ team: Exchange) throws {
        let dev = try team.join("dev", "dev/", "staging/")
        let prod = try team.join("prod", "prod/")
        try team.share(dev).succeed()
        try team.edit("dev/db", on: dev)
        try team.edit("prod/db", on: prod)
        try team.owner.vault("member", "access", "dev", "--only", "dev/").succeed()
        try team.edit("staging/db", on: team.owner)
        for box in [team.owner, prod, dev] { try team.share(box).succeed() }
        #expect(try team.edited() == ["dev/db", "prod/db", "staging/db"])
        #expect(try dev.vault("get", "staging/db").status == 7)
    }

    private func crossARemoval(_ team: Exchange) throws {
        let leaver = try team.join("leaver", "dev/=reader", "prod/=reader")
        let dev = try team.join("dev", "dev/")
        let prod = try team.join("prod", "prod/")
        try team.share(dev).succeed()
        try team.edit("dev/db", on: dev)
        try team.edit("prod/db", on: prod)
        try team.owner.vault("member", "rm", "leaver").succeed()
        for box in [team.owner, dev, prod] { try team.share(box).succeed() }
        #expect(try team.edited() == ["dev/db", "prod/db"])
        // The leaver could have read both, since they were written before the removal was known.
        #expect(try team.owner.exposed() == ["dev/db", "prod/db", "prod/pay/key"])
        try team.owner.send(to: leaver)
        #expect(try leaver.vault("ls").status == 4)
    }
}
