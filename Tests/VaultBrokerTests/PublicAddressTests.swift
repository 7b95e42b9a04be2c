import Foundation
import Testing
import VaultBroker
import VaultText

/// The rule alone: nothing here opens a socket.
@Suite struct PublicAddressTests {
    private func bytes(_ text: String) throws -> Bytes {
        var address = Bytes(repeating: 0, count: text.contains(":") ? 16 : 4)
        try #require(inet_pton(address.count == 4 ? AF_INET : AF_INET6, text, &address) == 1)
        return address
    }

    @Test(arguments: [
        "0.0.0.0", "0.1.2.3", "10.0.0.1", "100.64.0.0", "100.127.255.255", "127.0.0.1", "127.255.0.1", "168.63.129.16",
        "169.254.169.254", "172.16.0.0", "172.31.255.255", "192.0.0.192", "192.0.2.1", "192.168.1.1", "198.18.0.1",
        "198.19.255.255", "198.51.100.1", "203.0.113.1", "224.0.0.1", "240.0.0.1", "255.255.255.255", "::", "::1",
        "::127.0.0.1", "::ffff:127.0.0.1", "::ffff:169.254.169.254", "64:ff9b::10.0.0.1", "64:ff9b:1::1",
        "fd00:ec2::254",
        "fc00::1", "fe80::1", "fec0::1", "ff02::1", "2001::1", "2001:db8::1", "2002:7f00:1::1", "3fff::1",
    ])
    func aWildcardNeverReaches(address: String) throws { #expect(!PublicAddress.includes(try bytes(address), own: [])) }

    @Test(arguments: [
        "1.1.1.1", "9.255.255.255", "11.0.0.0", "100.63.255.255", "100.128.0.0", "172.15.255.255", "172.32.0.0",
        "192.169.0.1", "198.20.0.0", "223.255.255.255", "::ffff:1.1.1.1", "64:ff9b::1.1.1.1", "2606:4700::1",
        "2001:4860::8888",
    ])
    func aWildcardReaches(address: String) throws { #expect(PublicAddress.includes(try bytes(address), own: [])) }

    @Test func thisMachinesOwnAddressIsNotPublic() throws {
        let own = [try bytes("1.2.3.4")]
        #expect(!PublicAddress.includes(try bytes("1.2.3.4"), own: own))
        #expect(!PublicAddress.includes(try bytes("::ffff:1.2.3.4"), own: own))
        #expect(PublicAddress.includes(try bytes("1.2.3.5"), own: own))
    }
}
