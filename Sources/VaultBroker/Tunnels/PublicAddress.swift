import VaultText

/// The addresses that a wildcard may reach.
package enum PublicAddress {
    private typealias Block = (start: Bytes, bits: Int)

    private static let reservedInVersion4: [Block] = [
        ([0], 8), ([10], 8), ([100, 64], 10), ([127], 8), ([169, 254], 16), ([172, 16], 12), ([192, 0, 0], 24),
        ([192, 0, 2], 24), ([192, 88, 99], 24), ([192, 168], 16), ([198, 18], 15), ([198, 51, 100], 24),
        ([203, 0, 113], 24), ([224], 3),
        // Azure serves each machine its own configuration here.
        ([168, 63, 129, 16], 32),
    ]
    private static let globalUnicast: Block = ([0x20], 3)
    /// Teredo and other protocols, documentation, and 6to4.
    private static let reservedInVersion6: [Block] = [
        ([0x20, 0x01, 0], 23), ([0x20, 0x01, 0x0d, 0xb8], 32), ([0x3f, 0xff, 0], 20), ([0x20, 0x02], 16),
    ]
    /// Mapped addresses and NAT64, whose last four bytes say where they lead.
    private static let wrappersOfVersion4: [Block] = [
        ([0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0xff, 0xff], 96), ([0, 0x64, 0xff, 0x9b, 0, 0, 0, 0, 0, 0, 0, 0], 96),
    ]

    /// `address` has 4 or 16 bytes. `own` are this machine's, whose servers may count on a firewall further out.
    package static func includes(_ address: Bytes, own: [Bytes]) -> Bool {
        func isIn(_ block: Block) -> Bool {
            (0..<block.bits).allSatisfy { (address[$0 / 8] ^ block.start[$0 / 8]) & (0x80 >> ($0 % 8)) == 0 }
        }
        guard !own.contains(address) else { return false }
        guard address.count == 16 else { return address.count == 4 && !reservedInVersion4.contains(where: isIn) }
        if wrappersOfVersion4.contains(where: isIn) { return includes(Bytes(address.suffix(4)), own: own) }
        return isIn(globalUnicast) && !reservedInVersion6.contains(where: isIn)
    }
}
