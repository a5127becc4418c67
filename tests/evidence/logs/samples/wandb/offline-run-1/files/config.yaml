wandb_version: 1

_wandb:
  desc: null
  value: {}
architecture:
  desc: null
  value: resnet18
epochs:
  desc: null
  value: 3
