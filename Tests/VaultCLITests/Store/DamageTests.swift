import TestSupport
import Testing

@Suite struct DamageTests {
    let box: Sandbox

    init() throws { box = try Sandbox.withVault() }

    @Test func damageIsNeverTakenForAWrongKey() throws {
        try box.put("x", "right")
        let whole = try box.read("secrets.vault")
        for offset in [0, 9, 20, 45, 57, 70, 100, 123, 150, 300, 4000, whole.count - 1] {
            var flipped = whole
            flipped[offset] ^= 1
            for file in [flipped, Array(whole[..<offset])] {
                try box.write("secrets.vault", file)
                let read = try box.vault("get", "x")
                #expect(read.status == 5 && read.output.isEmpty, "at \(offset)")
                #expect(try box.vault("verify").status == 5, "at \(offset)")
            }
        }
        try box.write("secrets.vault", Array(whole[..<6] + whole[7...]))
        #expect(try box.vault("ls").errors.contains("line ends"))
    }

    @Test(arguments: [true, false])
    func salvageSavesAllOutsideTheDamagedPage(isCut: Bool) throws {
        try box.shell("for n in 1 2 3 4 5 6; do vault add e$n --generate --length 20000; done; cp secrets.vault backup")
            .succeed()
        let values = try (1...6).map { try box.get("e\($0)") }
        var file = try box.read("secrets.vault")
        if isCut { file.removeLast(100) } else { file[file.count - 100] ^= 1 }
        try box.write("secrets.vault", file)

        let salvage = try box.vault("verify", "--salvage", "saved")
        #expect(salvage.status == 5 && salvage.errors.contains("lost: 1 entry, from 'e6'"))
        #expect(try box.vault("verify", "--salvage", "saved").status == 6)
        try box.shell("mv saved secrets.vault; vault verify").succeed()
        #expect(try box.vault("ls").lines == ["e1", "e2", "e3", "e4", "e5"])
        try box.vault("merge", "backup").succeed()
        let isWhole = try (1...6).map { try box.get("e\($0)") } == values
        #expect(isWhole)
    }

    @Test func aLongListingKeepsItsOrderAndStopsAtDamage() throws {
        try box.shell("seq -f \"K%03g=$(vault generate --hex --length 9000)\" 300 | vault import -").succeed()
        #expect(try box.vault("ls").text == box.shell("seq -f K%03g 300").text)
        var file = try box.read("secrets.vault")
        file[file.count * 2 / 3] ^= 1
        try box.write("secrets.vault", file)
        let listing = try box.vault("ls")
        #expect(listing.status == 5 && listing.output.isEmpty)
        #expect(try box.vault("ls", "K0").succeed().lines.count == 99)
    }

    @Test func aPageFromAnotherRevisionIsRefused() throws {
        try box.put("x", "old")
        let old = try box.read("secrets.vault")
        try box.put("x", "new")
        try box.write("secrets.vault", Array(box.read("secrets.vault").dropLast(4112) + old.suffix(4112)))
        let read = try box.vault("get", "x")
        #expect(read.status == 5 && read.output.isEmpty)
    }

    @Test func theFileShowsNoNameValueOrCount() throws {
        let empty = try box.read("secrets.vault").count
        for index in 0..<5 { try box.put("telltale-name-\(index)", "telltale-value") }
        let file = try box.read("secrets.vault")
        #expect(file.count == empty)
        for text in ["telltale", "tester"] { #expect(file.firstRange(of: text.utf8) == nil) }
    }
}
