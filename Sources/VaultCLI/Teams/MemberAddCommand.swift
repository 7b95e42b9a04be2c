import VaultCore
import VaultCrypto
import VaultText

enum MemberAddCommand: Command {
    static var name: String { "member add" }
    static var operands: String { "MEMBER [PUBKEY]" }
    static var newKey: Option { Option("new-key", "Make a key that is pinned to this vault, and print it") }
    static var passphrase: Option { Option("passphrase", "The member is a passphrase") }
    static var role: Option { Option("role", value: "owner|writer|reader", "What the member may do (default: reader)") }
    static var options: [Option] { [newKey, passphrase, role, .kdf] }

    static var help: Help {
        Help(
            summary: "Give a person, a machine or a passphrase access",
            examples: [
                "vault member add laptop \"$PUBLIC_KEY\" --role writer",
                "vault member add ci --new-key | gh secret set VAULT_KEY",
                "vault member add recovery --passphrase --role owner",
            ],
            details: """
                A reader reads, a writer also changes entries, and an owner also changes members. A new member can read
                the history that the vault keeps. With PUBKEY it prints the pin for their `vault trust`. A key from
                --new-key is printed once, and needs no pin. A passphrase comes from VAULT_NEW_PASSPHRASE or a prompt.
                """)
    }

    static func run(_ arguments: Arguments, _ context: Context) throws -> ExitStatus {
        let isKeyGiven = arguments.operands.count > 1
        guard [isKeyGiven, arguments.has(newKey), arguments.has(passphrase)].count(where: { $0 }) == 1 else {
            throw arguments.usage("give one of PUBKEY, --new-key and --passphrase")
        }
        let (name, role) = (try arguments.memberName(), try arguments.choice(role, among: Role.choices) ?? .reader)
        let (given, cost) = (isKeyGiven ? try PublicKey(text: arguments.operands[1]) : nil, try arguments.kdfCost())
        let session = try context.session()
        try session.require(.owner)
        guard session.team.roster.member(named: name) == nil else { throw VaultError.memberExists(name) }
        if arguments.has(passphrase) {
            try Limit.passphrases.check(session.team.locks.count + 1)
            try session.addPassphrase(
                context.setup.newPassphrase(for: .newMember), named: name, role: role, cost: cost ?? .moderate)
        } else if let given {
            try session.apply(.add(Member(name: name, key: given, role: role)))
            context.print(session.vault.roster.head.hex)
            context.note("Send them the pin. Once they have the new file, they run `vault trust PIN`.")
        } else {
            let key = KeyPair.random()
            try session.apply(.add(Member(name: name, key: key.publicKey, role: role)))
            let line = KeyText.secret(PinnedKey(key, pin: session.vault.roster.head)).line
            do { try context.write(secret: line) } catch {
                throw error.failure(
                    hint: "The member was added, but the key is lost. "
                        + "Run `vault member rm \(ShellQuoting.word(name))`, and add it again.")
            }
        }
        context.confirmDone("Added '\(name)' as \(role.name).")
        return .done
    }
}
