import VaultCore
import VaultCrypto
import VaultEngine
import VaultText

enum MemberAddCommand: Command {
    static var name: String { "member add" }
    static var operands: String { "MEMBER [PUBKEY]" }
    static var ssh: Option { Option("ssh", value: "FILE", "Take the Ed25519 key among the SSH keys in FILE, or -") }
    static var newKey: Option { Option("new-key", "Make a key that is pinned to this vault, and print it") }
    static var passphrase: Option { Option("passphrase", "The member is a passphrase") }
    static var role: Option { Option("role", value: "owner|writer|reader", "What the member may do (default: reader)") }
    static var options: [Option] { [ssh, newKey, passphrase, role, AccessOptions.only, .kdf, .yes] }

    static var help: Help {
        Help(
            summary: "Give a person, a machine or a passphrase access",
            examples: [
                "vault member add laptop \"$PUBLIC_KEY\" --role writer",
                "vault member add ana --ssh id_ed25519.pub",
                "vault member add ana \"$PUBLIC_KEY\" --only dev/=writer --only common/",
                "vault member add ci --new-key",
                "vault member add recovery --passphrase --role owner",
            ],
            details: """
                A reader reads, a writer also changes entries, and an owner also changes members. PUBKEY is what
                `vault pubkey` prints, or an ssh-ed25519 line. With it or --ssh, this prints the pin for their
                `vault trust`. A key from --new-key is printed once, and needs no pin. A passphrase comes from
                VAULT_NEW_PASSPHRASE or a prompt. With --only, the member gets those folders and nothing else.

                If anyone but an owner would gain removed entries or earlier values, it asks first, and offers to erase
                them. Without a terminal it exits 2, unless --yes lets the member read them.
                """)
    }

    static func run(_ arguments: Arguments, _ context: Context) throws -> ExitStatus {
        let isKeyGiven = arguments.operands.count > 1
        guard ([isKeyGiven] + [ssh, newKey, passphrase].map(arguments.has)).count(where: { $0 }) == 1 else {
            throw arguments.usage("give one of PUBKEY, --ssh, --new-key and --passphrase")
        }
        let name = try arguments.memberName()
        let access = try AccessOptions.access(arguments, role: arguments.choice(role, among: Role.choices) ?? .reader)
        let given = isKeyGiven ? try PublicKey(text: arguments.operands[1]) : try arguments.sshKey(in: ssh)
        let cost = try arguments.kdfCost() ?? .moderate
        if !arguments.has(passphrase) { context.warnIfGiven(.kdf, arguments, hasNoEffect: "without --passphrase") }
        let store = try context.store()
        let format = store.info.format
        func settlingHistory<Value>(_ change: (HistoryChoice) throws -> Value) throws -> Value {
            try AccessOptions.settlingHistory(for: name, access, arguments, context, change)
        }
        if arguments.has(passphrase) {
            try settlingHistory { try store.addPassphraseMember(named: name, access: access, cost: cost, history: $0) }
        } else if let given {
            try settlingHistory { try store.addMember(named: name, key: given, access: access, history: $0) }
            context.print(store.info.pin.hex)
            context.note("Send them the pin. Once they have the new file, they run `vault trust PIN`.")
        } else {
            let line = try settlingHistory { try store.addMemberWithNewKey(named: name, access: access, history: $0) }
            do { try context.write(secret: line) } catch {
                throw error.failure(
                    hint: "The member was added, but the key is lost. "
                        + "Run `vault member rm \(ShellQuoting.word(name))`, and add it again.")
            }
        }
        context.confirmDone("Added '\(name)' as \(access).")
        try AccessOptions.tellOfFormat(since: format, context)
        return .done
    }
}
