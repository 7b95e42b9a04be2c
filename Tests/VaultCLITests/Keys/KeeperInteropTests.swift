import TestSupport
import Testing
import VaultSystem

/// gnome-keyring on a session bus of its own, both inside one sandbox.
private final class SecretService {
    private var daemons: [Running] = []

    init(in box: Sandbox) throws {
        let address = "unix:path=\(box.root)/bus"
        // No folder of services, so the bus starts nothing by itself.
        try box.write(
            box.root + "/bus.conf",
            """
            <busconfig><type>session</type><listen>\(address)</listen><policy context="default">
            <allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy></busconfig>
            """)
        try Path.makeFolders(box.root + "/run")
        box.variables["DBUS_SESSION_BUS_ADDRESS"] = address
        box.variables["XDG_RUNTIME_DIR"] = box.root + "/run"
        daemons.append(try box.start(["dbus-daemon", "--nofork", "--config-file", box.root + "/bus.conf"]))
        try box.waitUntil("the bus listens") { Path.exists(box.root + "/bus") }
        let keyring = ["gnome-keyring-daemon", "--foreground", "--unlock", "--components=secrets"]
        daemons.append(try box.start(keyring, input: Array("login".utf8)))
        try box.waitUntil("the keyring answers") {
            try box.run(["secret-tool", "store", "--label=ready", "ready", "yes"], input: [1]).status == 0
        }
    }

    func stop() {
        while let daemon = daemons.popLast() {
            daemon.send(signal: 15)
            _ = try? daemon.finish()
        }
    }

    deinit { stop() }
}

/// On macOS these would use the developer's own Keychain.
@Suite(.enabled(if: Project.runsInterop && Project.isLinux)) struct KeeperInteropTests {
    private static let toAge = "vault key keep age --identity ../identity"
    let box: Sandbox
    let plain: String
    private let service: SecretService

    init() throws {
        box = try Sandbox.withKeyFile()
        plain = try box.text(box.keyPath)
        service = try SecretService(in: box)
        try box.shell("age-keygen -o ../identity").succeed()
    }

    private func itemCount() throws -> Int {
        try box.run(["secret-tool", "search", "--all", "service", "vault"]).succeed().lines.count { $0.hasPrefix("[") }
    }

    @Test(arguments: ["vault key keep keyring", toAge])
    func joinsReadsWritesMergesAndIsRemoved(keep: String) throws {
        try box.shell(keep + "; rm -r secrets.vault ~/.local/state").succeed()
        #expect(try box.run(["grep", "-rF", String(plain.dropFirst(9).prefix(64)), box.root]).status == 1)
        try box.liveAsAMember(publicKey: box.vault("pubkey").succeed().text)
    }

    @Test func theKeyGoesThroughEveryFormAndLeavesNoItemBehind() throws {
        let steps = [
            ("vault key keep keyring", 1), ("vault key keep keyring", 1), (Self.toAge, 0),
            ("vault key keep keyring", 1), ("vault key keep plain", 0),
        ]
        for (step, items) in steps {
            #expect(try box.shell(step + "; mkdir -p deeper; cd deeper; vault get token").succeed().text == "hunter2")
            #expect(try itemCount() == items, "\(step)")
        }
        #expect(try box.text(box.keyPath) == plain)
    }

    @Test func noKeyReachesAnArgumentOrAFile() throws {
        try box.expectOnlyInTransit(
            box.seed(inKeyFile: box.keyPath),
            during: """
                vault key keep keyring; echo new | vault set token; \(Self.toAge); vault get token
                VAULT_NEW_PASSPHRASE=made-up vault key keep passphrase --kdf interactive
                """)
    }

    @Test func aCopyOfTheFileLeavesTheItemToTheOriginal() throws {
        let outcome = try box.shell(
            "vault key keep keyring; cp ~/.config/vault/key backup; vault key keep plain --key-file backup"
        ).succeed()
        #expect(try outcome.errors.contains("still has the key") && box.text("backup") == plain)
        #expect(try box.get("token") == "hunter2")
    }

    @Test func theKeyComesBackWithoutVault() throws {
        let fromAge = "sed -n '/^-----BEGIN/,$p' ~/.config/vault/key | age --decrypt --identity ../identity"
        #expect(try box.shell(Self.toAge + "; " + fromAge).text == plain)
        let fromKeyring = "secret-tool lookup service vault account $(sed -n 's/^item: //p' ~/.config/vault/key)"
        #expect(try box.shell("vault key keep keyring; \(fromKeyring); echo").text == plain)
    }

    @Test func aFailedWriteTakesItsItemBack() throws {
        let strace = "strace -o ../trace -e inject=fsync:error=EIO"
        #expect(try box.shell(strace + " vault key keep keyring").status == 1)
        #expect(try box.text(box.keyPath) == plain && itemCount() == 0)
        // The second flush is the folder's, after the new file is in place.
        #expect(try box.shell(strace + ":when=2 vault key keep keyring").status == 1)
        #expect(try box.get("token") == "hunter2" && itemCount() == 1)
    }

    @Test func withoutTheServiceNothingChangesAndTheAgentStandsIn() throws {
        defer { _ = try? box.vault("lock") }
        try box.shell("cp ~/.config/vault/key spare; vault key keep keyring; vault unlock").succeed()
        service.stop()
        #expect(try box.vault("get", "token", "--key-file", box.keyPath).text == "hunter2")
        let locked = try box.shell("vault lock; vault get token")
        #expect(locked.status == 4 && locked.errors.contains("the keyring"))
        #expect(try box.vault("key", "keep", "keyring", "--key-file", "spare").status == 1)
        #expect(try box.text("spare") == plain)
    }

    @Test func ageNeedsItsIdentityAndIsNotRunForCompletion() throws {
        try box.shell("age-keygen -y ../identity > recipient").succeed()
        #expect(try box.vault("key", "keep", "age", "--identity", "recipient").status == 1)
        try box.shell(Self.toAge + "; mv ../identity ../moved").succeed()
        #expect(try box.vault("get", "token").status == 4)
        let relative = try box.shell(
            "sed 's,^identity: .*,identity: moved,' ~/.config/vault/key > k; vault ls --key-file k")
        #expect(relative.status == 4 && relative.errors.contains("absolute path"))
        try box.shell("sed -i 's,/identity$,/moved,' ~/.config/vault/key").succeed()
        defer { _ = try? box.vault("lock") }
        #expect(try !box.completions(of: "vault get to").contains("token"))
        try box.vault("unlock").succeed()
        #expect(try box.completions(of: "vault get to").contains("token"))
    }
}
