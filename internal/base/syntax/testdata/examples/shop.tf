terraform {
  required_providers {
    aws = { source = "hashicorp/aws" }
  }
}

provider "aws" {
  region = var.region
}

variable "region" {
  description = "Where the shop runs."
  default     = "eu-west-1"
}

locals {
  prefix = "shop-${var.region}"
  tags = {
    team = "shop"
  }
}

# Keeps the receipts.
resource "aws_s3_bucket" "receipts" {
  bucket = "${local.prefix}-receipts"
  policy = <<-JSON
    { "it's": "open"
  JSON

  lifecycle {
    prevent_destroy = true
  }
}

data "aws_ami" "base" {}

module "network" {
  source = "./network"
}

output "bucket-name" {
  value = aws_s3_bucket.receipts.id
}
