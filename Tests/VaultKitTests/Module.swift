import VaultKit
