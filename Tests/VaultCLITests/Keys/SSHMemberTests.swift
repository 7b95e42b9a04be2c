import TestSupport
import Testing

@Suite struct SSHMemberTests {
    let box: Sandbox
    let line: String

    init() throws {
        box = try Sandbox.withVault()
        try box.put("token", "hunter2")
        line = try box.makeSSHKey("id")
    }

    @Test(arguments: [
        "vault member add ana \"$(cat id.pub)\"", "vault member add ana --ssh id.pub",
        "(echo '# ana'; cat other.pub; echo; cut -d' ' -f1,2 id.pub; cat id.pub) | vault member add ana --ssh -",
        "(printf '\\357\\273\\277'; cat id.pub other.pub) | sed 's/$/\\r/' | vault member add ana --ssh -",
    ])
    func anSSHKeyBecomesAMember(script: String) throws {
        try box.makeSSHKey("other", type: "ecdsa")
        #expect(try box.vault("get", "token", "--key-file", "id").status == 4)
        #expect(try box.shell(script).succeed().lines == [box.info().pin])
        try box.vault("trust", box.info().pin, "--key-file", "id").succeed()
        #expect(try box.vault("get", "token", "--key-file", "id").text == "hunter2")
    }

    @Test(arguments: [
        ("ssh-keygen -q -t rsa -b 1024 -N '' -f k; cat k.pub", "an RSA key"),
        ("ssh-keygen -q -t ecdsa -N '' -f k; cat k.pub", "an ECDSA key"),
        ("ssh-keygen -q -s id -I ana id.pub; cat id-cert.pub", "certificate"),
        ("echo sk-ssh-ed25519@openssh.com AAAA", "cannot decrypt"),
        ("ssh-keygen -q -t ed25519 -N '' -f k; cat id.pub k.pub", "2 Ed25519 keys"),
        ("ssh-keygen -q -t ed25519 -N '' -f k; echo $(cat id.pub k.pub)", "2 Ed25519 keys"),
        ("cat id.pub; echo cert-authority $(cat id.pub)", "line 2"), ("cut -c1-60 id.pub", "cut short"),
        ("ssh-keygen -e -f id.pub", "OpenSSH's own format"), ("cat id", "is a secret key"),
        ("echo Not Found", "is not a vault key"), ("true", "is empty"),
    ])
    func anythingElseIsRefusedWithItsCause(script: String, cause: String) throws {
        let outcome = try box.shell("(\(script)) | vault member add ana --ssh -")
        #expect(outcome.status == 8 && outcome.errors.contains(cause), "\(outcome.errors)")
        #expect(try box.memberRoles().count == 1)
    }

    @Test func bothFormsOfThePublicKeyAreOneMember() throws {
        try box.vault("member", "add", "ana", line).succeed()
        #expect(try box.shell("vault member add twin $(vault pubkey --key-file id)").status == 6)
    }
}
