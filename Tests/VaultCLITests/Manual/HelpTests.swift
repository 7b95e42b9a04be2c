import TestSupport
import Testing

@testable import VaultCLI

@Suite struct HelpTests {
    let box: Sandbox

    init() throws { box = try Sandbox() }

    @Test func theOverviewFitsAScreenAndStartsWithTheEverydayJob() throws {
        let lines = try box.vault("--help").succeed().text.split(separator: "\n", omittingEmptySubsequences: false)
        #expect(lines.dropLast().count <= 50 && lines.allSatisfy { $0.count <= 100 })
        #expect(lines.first { $0.hasPrefix("  ") }?.contains("vault adopt") == true)
    }

    @Test func theOverviewNamesOnlyCommandsThatExist() throws {
        for word in HelpText.tasks.flatMap(\.commands) { try box.vault("help", word).succeed() }
    }

    @Test func everyCommandIsListed() throws {
        let listed = try box.vault("help", "commands").succeed().text
        for command in CommandTable.all where !command.help.isHidden {
            #expect(listed.contains("\n  \(command.name)  "), "\(command.name)")
        }
    }

    @Test(arguments: [("variables", "VAULT_KEY_FILE"), ("exit-codes", "wrong usage"), ("limits", "16 MiB")])
    func aTopicIsOfferedAndPrinted(name: String, sample: String) throws {
        #expect(try box.vault("--help").text.contains("\n  \(name)  "))
        #expect(try box.vault("help", name).succeed().text.contains(sample))
        #expect(try box.vault("help", String(name.dropLast())).errors.contains("`vault help \(name)`"))
    }
}
